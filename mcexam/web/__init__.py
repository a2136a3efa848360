"""The pages of `mcexam serve`: a thin layer over the library, with no rule of its own."""
