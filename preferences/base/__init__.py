"""What every feature and app shares, and that knows no model: text, amounts, files, commands."""
