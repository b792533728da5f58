"""The rule language of docs/bot-authors/rule-language.md.

`parser` makes a `Script` of text; `program` binds it to one game and its options; `interpreter`
runs that for a turn; `check` finds its faults without playing.
"""
