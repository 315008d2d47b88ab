"""The chapters keep their form, and the book its length."""

import re
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tools" / "book"))

import chapters
from chapters import ROOT

PLACED = [case for part in chapters.read_json(chapters.READING_ORDER) for case in part["cases"]]
MANUAL = [page for page in ROOT.glob("docs/*.md") if page.name != "changelog.md"]
SECTIONS = ["The puzzle", "The diagnosis", "The ladder", "How to spot it in your own code"]
THINGS = "load|store|thread|warp|block|lane|row|column|pixel|request|launch|cycle|second"
RECORDED_SHAPE = re.compile(r"(?m)^\| [\d,]+( × [\d,]+)+ \|.*")
A_FOR_PER = re.compile(
    rf"(?i)\b(sectors|bytes|passes|threads|registers|blocks|instructions) an? ({THINGS}|SM)[.,;:|]"
)


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def shown(text):
    return re.sub(r"(?s)<!--.*?-->", "", text)


def words(text):
    return sum(any(map(str.isalnum, run)) for run in shown(text).split())


class Form(unittest.TestCase):
    def chapters(self):
        for case in PLACED:
            yield case, read(f"cases/{case}/README.md")

    def test_a_chapter_has_at_most_2500_words(self):
        lengths = {case: words(text) for case, text in self.chapters()}
        self.assertEqual({case: count for case, count in lengths.items() if count > 2500}, {})

    def test_the_manual_has_at_most_15_pages_and_23400_words(self):
        self.assertLessEqual(len(MANUAL), 15)
        # A table of the comparison has a row for each loss, which no limit should hold back.
        texts = [RECORDED_SHAPE.sub("", read(page)) for page in MANUAL]
        self.assertLessEqual(sum(map(words, texts)), 23_400)

    def test_a_chapter_opens_with_its_answers_and_has_every_part(self):
        for case, text in self.chapters():
            with self.subTest(case):
                opening = text[: text.index("\n## ")]
                labels = re.findall(r"(?m)^- \*\*(.*?):\*\*", opening)
                self.assertEqual(labels, ["Symptom", "Cause", "Gain", "The poster's answer"])
                self.assertIn("=gain()", opening)
                titles = re.findall(r"(?m)^## (.*)", text)
                self.assertEqual([title for title in titles if title in SECTIONS], SECTIONS)
                for part in ("cog diagnosis(", "cog bar()", "(evidence/README.md"):
                    self.assertIn(part, text)
                self.assertIn("<details>", text[: text.index("## The diagnosis")])
                drawings = set(re.findall(r"figures/([\w-]+)\.svg", text)) - {"ladder", "shapes"}
                self.assertTrue(drawings, "It has no drawing of its idea.")

    def test_each_exercise_has_a_folded_solution_that_is_built(self):
        for case, text in self.chapters():
            with self.subTest(case):
                exercises = re.split(r"(?m)^\d+\. ", text[text.index("## Exercises") :])[1:]
                self.assertIn(f"exercises = {len(exercises)}\n", read(f"cases/{case}/meson.build"))
                for number, exercise in enumerate(exercises, 1):
                    self.assertRegex(exercise, rf"(?s)<details>.*\(solutions/{number}\.cu\)")

    def test_the_pages_say_per_and_keep_thread_for_kernels(self):
        for page in [ROOT / "README.md", *MANUAL, *ROOT.glob("cases/**/README.md")]:
            with self.subTest(page):
                text = " ".join(shown(read(page)).split())
                self.assertEqual(A_FOR_PER.findall(text), [])
                self.assertEqual(re.findall(r"forum thread|thread's (?:fix|claim)", text), [])

    def test_no_line_starts_with_a_figure(self):
        # Markdown would take the rest of that line for HTML, and show its marks as they are.
        for page in [ROOT / "README.md", *MANUAL, *ROOT.glob("cases/**/README.md")]:
            with self.subTest(page):
                self.assertEqual(re.findall(r"(?m)^[ \d.-]*<!--=.*", read(page)), [])


if __name__ == "__main__":
    unittest.main()
