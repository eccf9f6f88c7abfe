"""The rules of the AI Olympics with RealAIGym: scores, episodes and published entries."""
