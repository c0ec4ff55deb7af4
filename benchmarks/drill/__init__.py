"""The fault drill: real servers on scratch disks, broken in mid-speech while people write."""
