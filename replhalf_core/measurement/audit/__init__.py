"""The count behind `audit`: anyone's learner, on anyone's samples."""
