"""Opens a run's report, as data and in a browser."""

import base64
import json

import numpy as np


def page_data(run):
    text = (run / "report.html").read_text()
    return json.loads(text.split('id="data">', 1)[1].split("</script>", 1)[0])


def array(stored):
    values = np.frombuffer(base64.b64decode(stored["base64"]), stored["dtype"])
    return values.reshape(stored["shape"])


def movie(stored):
    """As [time, place]."""
    low, high = (array(stored[end])[:, None] for end in ("low", "high"))
    codes = array(stored["codes"])
    return np.where(codes == 255, np.nan, low + (high - low) * codes / 254)


def number(text):
    return float(text.split()[0].replace("\N{MINUS SIGN}", "-"))


class Report:
    """A page in the browser, which notes its errors and what it asks the network for."""

    def __init__(self, browser, run):
        self.run, self.faults = run, []
        self.result = json.loads((run / "result.json").read_text())
        self.page = page = browser.new_page(viewport={"width": 1200, "height": 900})
        address = (run / "report.html").as_uri()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", lambda ask: ask.url == address or self.faults.append(ask.url))
        page.goto(address)

    def figure(self, name):
        return self.page.locator(f'figure[data-name="{name}"]')

    def texts(self, name, selector):
        return self.figure(name).locator(selector).all_text_contents()

    def score(self, label):
        return number(self.page.locator(".scores div", has_text=label).locator("dd").inner_text())

    def pictures(self, name):
        """What each of the figure's canvases shows, once it has been painted."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        canvases = self.figure(name).locator("canvas")
        return canvases.evaluate_all("all => all.map(canvas => canvas.toDataURL())")

    def click(self, target, across, up):
        """Clicks at shares of the element's width and height."""
        box = target.bounding_box()
        target.click(position={"x": across * box["width"], "y": (1 - up) * box["height"]})

    def save(self, name, kind):
        with self.page.expect_download() as saving:
            self.figure(name).get_by_text(f"Save {kind}").click()
        assert saving.value.suggested_filename == f"{name}.{kind.lower()}"
        return saving.value.path()

    def check(self):
        text = self.page.locator("main").text_content()
        assert not self.faults, self.faults
        assert "This run" in text, text
        assert not any(word in text for word in ("undefined", "NaN", "[object")), text
