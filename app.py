"""The web page, for `python app.py` and for Hugging Face Spaces."""

from signreenactor.ui.page import build, serve

demo = build()

if __name__ == "__main__":
    serve(demo)
