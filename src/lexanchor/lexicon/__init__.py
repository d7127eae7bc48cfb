"""Translating, reranking and confidence."""
