"""Rows and cells, in delimited text and workbooks."""
