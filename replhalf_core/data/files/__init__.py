"""Reads tables as people really save them: from bytes to cells, named columns and two classes."""
