"""A command loads only what it needs, and the shortcuts that allow it change no result."""

import subprocess
import sys


def printed(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_package_loads_its_class_on_first_use():
    script = """if True:
        import sys, clew
        print("numpy" in sys.modules, "Clew" in dir(clew), hasattr(clew, "Clue"))
        from clew import *
        print(Clew.__name__)
    """
    assert printed(script) == ["False", "True", "False", "Clew"]


def test_a_keyword_search_does_without_numpy(project, notes):
    notes.write("Kiln.md", "Kiln is a build cache.")
    project.index(notes)
    script = """if True:
        import sys, clew
        (hit,) = clew.Clew("test").search("cache", mode="keyword")
        print(hit.title, "numpy" in sys.modules)
    """
    assert printed(script) == ["Kiln", "False"]


def test_an_english_question_reads_no_japanese_word_list(project, notes):
    notes.write("Kiln.md", "Kiln is a build cache. Kiln is maintained by Mika Aoyama.")
    project.index(notes, vectors=False)
    script = """if True:
        import sys, clew
        sys.addaudithook(lambda event, about: event == "open" and print(about[0]))
        clew.Clew("test").ask("Who maintains Kiln?")
    """
    lists = [name for name in printed(script) if name.endswith(".msgpack")]
    assert lists
    assert all(name.endswith("en.msgpack") for name in lists)
