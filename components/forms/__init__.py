"""The forms, built from the fields that arms, policies and experiments declare."""
