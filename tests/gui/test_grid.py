import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from driving import press, settle, shown, type_text
from misheard.core import ConfusionMatrix, Study
from misheard.core.pools import Pool
from support import published

PTK = ConfusionMatrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]], "ptk", "ptk", name="stops")


@pytest.fixture
def panel(window):
    window.keeper.start(Study().add(PTK))
    return window.show_panel("Matrix")


def counts(panel):
    return panel.document.current.counts.tolist()


def steps(panel):
    stack = panel.document.undo_stack
    return [stack.text(index) for index in range(stack.index())]


def test_typing_overwrites_and_enter_returns_to_where_the_tabs_began(panel):
    press("Right")
    type_text("20\t30\n50\t60\t70\n")
    assert counts(panel) == [[1, 20, 30], [4, 50, 60], [70, 8, 9]]
    assert steps(panel)[0] == "Type in p → t"
    assert panel.grid.cells.look(0, 3).text == "51"
    press(*["Ctrl+Z"] * 5)
    assert panel.document.current == PTK


def test_arrows_leave_a_cell_being_typed_but_not_one_being_amended(panel):
    type_text("10")
    press("Right", "F2", "End", "Left")
    type_text("1")
    press("Down")
    type_text("99")
    press("Esc")
    assert counts(panel)[:2] == [[10, 12, 3], [4, 5, 6]]
    assert panel.grid.place == (1, 1)


def test_tab_leaves_the_grid_from_its_last_cell(panel):
    panel.grid.go_to(2, 2)
    press("Tab")
    assert not panel.grid.hasFocus()


def test_a_refused_entry_says_why_changes_nothing_and_stays_put(window, panel):
    type_text("1O\t")
    assert "“1O” is not a number" in window.toast.message
    assert (panel.document.current, panel.grid.place, steps(panel)) == (PTK, (0, 0), [])
    type_text("10\t")
    assert window.toast.isHidden()


def test_cut_and_paste_a_block(panel):
    press("Shift+Right", "Shift+Down", "Ctrl+X")
    assert QGuiApplication.clipboard().text() == "1\t2\n4\t5\n"
    panel.grid.go_to(1, 1)
    press("Ctrl+V")
    assert counts(panel) == [[0, 0, 3], [0, 1, 2], [7, 4, 5]]
    assert steps(panel) == ["Cut", "Paste"]


def test_one_copied_cell_fills_the_selection_and_delete_clears_it(panel):
    press("Down", "Ctrl+C", "Ctrl+A", "Ctrl+V")
    assert counts(panel) == [[4] * 3] * 3
    press("Del")
    assert counts(panel) == [[0] * 3] * 3


def test_a_labelled_table_is_offered_as_a_new_matrix(window, panel):
    QGuiApplication.clipboard().setText("\ta\tb\na\t1\t2\nb\t3\t4\n")
    press("Ctrl+V")
    assert panel.document.current == PTK
    assert window.toast.fix_button.text() == "Paste as a new matrix…"


def test_percentages_are_never_taken_for_counts(window, panel):
    panel.numbers.setFocus()
    press("Down")
    assert panel.grid.cells.look(0, 2).text == "50.0%"
    panel.grid.setFocus()
    press("Ctrl+C", "Ctrl+V")
    assert "16.7%" in window.toast.message
    type_text("7\n")
    assert (counts(panel)[0], panel.numbers.key) == ([7, 2, 3], "counts")


def test_insert_rename_move_delete_and_transpose(window, panel):
    press("Ctrl+I")
    type_text("ʔ\n")
    assert panel.document.current.stimuli == tuple("pʔtk")
    press("Up", "Shift+F2")
    type_text("pʰ\n")
    assert panel.document.current.responses == ("pʰ", "t", "k")
    press("Alt+Right")
    window.menus.actions["Delete rows"].trigger()
    assert panel.document.current.responses == ("t", "pʰ", "k")
    press("Ctrl+T")
    assert steps(panel)[2:] == ["Rename p", "Move response", "Delete stimulus", "Transpose"]


def test_dragging_a_label_moves_its_column(panel):
    panel.grid.headers[1].moveSection(0, 2)
    assert panel.document.current.responses == tuple("tkp")
    assert not any(panel.grid.headers[1].logicalIndex(place) != place for place in range(4))


def test_toggling_a_cell_changes_the_error_rate(panel):
    assert shown(panel.measures.main)["ε"][0] == "66.7%"  # 30 of 45
    press("Right", "Ctrl+K")
    assert shown(panel.measures.main)["ε"][0] == "62.2%"  # 28 of 45


def test_an_undefined_measure_shows_its_reason(panel):
    type_text("?\n")
    assert "unknown" in shown(panel.measures.main)["dₛ"][-1]


def test_estimates_arrive_by_themselves_and_are_grey_while_stale(window, qtbot):
    window.keeper.start(Study().add(published("huang-1991-isolated")))
    main = window.show_panel("Matrix").measures.main
    settle(qtbot, window)
    observed, _, interval, _ = shown(main)["dₛ"]
    low, high = map(float, interval.split("–"))
    assert (observed, low < 2.43 < high, any(main.view.model().stale)) == ("2.43", True, False)
    type_text("7\n")
    assert main.view.model().stale == {"corrected", "interval"}


def test_printed_totals_point_at_a_typo_and_mend_it_on_request(window, panel):
    panel.printed.click()
    panel.grid.setFocus()
    for place, totals in (((0, 4), "6\n25\n24\n"), ((4, 0), "12\t15\t28\t")):
        panel.grid.go_to(*place)
        QGuiApplication.clipboard().setText(totals.rstrip())
        press("Ctrl+V")
    assert panel.grid.cells.look(1, 4).text == "≠ 25"
    assert panel.grid.cells.look(1, 2).is_doubtful
    assert counts(panel)[1] == [4, 5, 6]
    assert window.study_list.model().index(0, 0).data() == "⚠ stops"
    panel.notice.fix_button.click()
    assert window.study_list.model().index(0, 0).data() == "stops"
    assert (counts(panel)[1], panel.notice.message) == ([4, 5, 16], "")


def test_the_heatmap_and_the_grid_share_their_selection(panel, qtbot):
    canvas = panel.chart.canvas
    qtbot.mouseClick(
        canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.cell_box(2, 1).center().toPoint()
    )
    assert np.argwhere(panel.grid.chosen()).tolist() == [[2, 1]]
    before = canvas.grab().toImage()
    panel.grid.go_to(0, 0)
    assert canvas.grab().toImage() != before


def test_what_is_being_typed_goes_to_its_own_matrix(window, panel):
    panel.document.add("Add", PTK)
    panel.grid.setFocus()
    type_text("77")
    press("Ctrl+PgUp")
    assert [matrix.counts[0, 0] for matrix in panel.document.study] == [1, 77]
    assert panel.grid.table is panel.document.current


def test_a_pool_follows_its_source_and_cannot_be_typed_into(window, panel):
    panel.document.add("Pool", Pool("pool", ("stops",)))
    panel.grid.setFocus()
    type_text("5\n")
    assert "can't be edited" in window.toast.message
    assert panel.document.study["pool"].total == 45


def test_the_list_renames_duplicates_reorders_and_deletes(window, panel):
    def names():
        return [matrix.name for matrix in window.document.study]

    press("Ctrl+D", "Ctrl+R")
    type_text("<b>noise\n")
    press("Ctrl+Shift+PgUp")
    assert names() == ["<b>noise", "stops"]
    model = window.study_list.model()
    assert [model.index(0, column).data() for column in range(2)] == ["<b>noise", "66.7%"]
    press("Ctrl+R")
    type_text("stops\n")
    assert "already in use" in window.toast.message
    press("Del")
    assert (names(), window.document.selection) == (["stops"], ("stops",))
    press("Ctrl+Z")
    assert window.document.selection == ("<b>noise",)
