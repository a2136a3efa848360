"""From recorded steps to a document that knows no output format."""
