"""The methods of Yannakakis and Hallam (2005 and 2007), as published: the baseline for rehearsal."""

from sparring.papers.methods.method import ModelledOnline, Online

__all__ = ["ModelledOnline", "Online"]
