"""A venture's update for its investors: `facts` reads the record, and `compose` words it."""
