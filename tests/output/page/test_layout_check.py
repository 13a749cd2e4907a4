"""The check that the other browser tests rely on sees each kind of fault."""

import reader

FAULTS = {
    "the page is too wide": "<div style='width:395px;height:2000px'></div>",
    "the frame scrolls": "<iframe sandbox=allow-scripts srcdoc='<p style=height:200px>'></iframe>",
    "is clipped": "<p style='width:20px;overflow:hidden'>0.12345</p>",
    "spills": "<p style='width:20px;background:red'>0.12345</p>",
    "303/1,396 is split": "<p style='width:40px;overflow-wrap:anywhere'>303/1,396</p>",
    "the field": "<input style='width:20px' value=0.12345>",
    "overlaps": "<b>0.123</b><b style='margin-left:-9px'>0.456</b>",
    "stop 2": """<div class=figure><input type=range name=stop max=3 value=0
      oninput="shown.textContent = this.value == 2 ? 1234567 : 1">
      <p id=shown data-text style='width:20px;overflow:hidden'></p></div>""",
}


def test_each_fault_is_seen(show_in_each):
    assert reader.layout_faults(show_in_each("<!doctype html><p>0.5 and <b>1</b>"), [400]) == []
    for fault, html in FAULTS.items():
        (found,) = reader.layout_faults(show_in_each(f"<!doctype html>{html}"), [400])
        assert fault in found
