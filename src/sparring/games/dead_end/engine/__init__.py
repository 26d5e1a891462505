"""The rules, the Dogs and the Cats, compiled."""
