"""Balances a card pool by itself: `lab tune`, and its single step `lab propose`.

`run` plays the rounds. After each, `model` estimates every card's strength from all the games so
far, and `planner` chooses the next numbers for the `families` of cards.
"""
