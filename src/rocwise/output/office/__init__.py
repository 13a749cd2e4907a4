"""A manuscript as a Word file, and its tables as an Excel workbook."""
