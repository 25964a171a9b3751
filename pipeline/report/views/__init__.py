"""One module a section of the report: each reads the warehouse and yields its pages."""
