"""The rule language of docs/bot-authors/rule-language.md.

`parser` turns text into a `syntax.Script`. `program` binds that to one game and its options, using
`binder`. `interpreter` runs a program for one turn, and `bot` wraps it as a bot. `check` finds
faults without playing, using `solver`. `dynamic` and `learner` learn the rules' weights. Nothing
here imports a particular game.
"""
