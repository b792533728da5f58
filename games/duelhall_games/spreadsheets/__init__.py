"""Reads tables as people save them, and writes CSV that is safe to open in a spreadsheet.

Card pools, rosters and exports all use this. Nothing here knows about games.
"""

from duelhall_games.spreadsheets.reader import Row, Sheet, read_sheet
from duelhall_games.spreadsheets.writer import csv_lines, sheet_text

__all__ = ["Row", "Sheet", "csv_lines", "read_sheet", "sheet_text"]
