"""What an exercise is: episodes, settings, policies and questions."""
