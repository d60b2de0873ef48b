"""What each setting costs."""
