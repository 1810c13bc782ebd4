"""What Word and Markdown share: papers whose structure is told by their look more than by their markup."""
