"""The opening puzzle: which of eight labs doctored its model?"""
