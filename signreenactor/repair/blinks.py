def close_blinks(faces, seen, times):
    pass
