"""Plays games of any kind through `GameKind`: to their end, as matches, from typed positions or choice by choice."""
