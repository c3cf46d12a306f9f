"""The learned reader of face actions. `tools/train_face_reader.py` makes its weights."""
