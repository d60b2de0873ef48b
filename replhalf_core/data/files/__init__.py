"""Reads tables as people really save them, from bytes and without touching the disk.

bytes → columns of text cells (`text`, `workbook`, `frames`) → `Sheet` of named columns (`layout`,
`numbers`) → `Table` of two classes (`guesses`, `labels`, `selection`).
"""
