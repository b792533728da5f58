"""What card games share: pools of cards in spreadsheets, and the cards' measured win rates.

Nothing here imports a particular game.
"""
