package e2e

import (
	"fmt"
	"testing"

	"turnfold/replay/formats/sample"
)

// keepsItsPlace reloads the page, and wants the element where it was, and open if it can be.
func keepsItsPlace(b *tab, element string) {
	shown := fmt.Sprintf(`%[1]s && %[1]s.open !== false`, element)
	b.await(shown + ` && !$(".htmx-request")`)
	top := b.eval(element + `.getBoundingClientRect().top`)
	b.eval(`(window.left = true, setTimeout(() => location.reload()))`)
	b.await(fmt.Sprintf(`!window.left && %s && Math.abs(%s.getBoundingClientRect().top - %s) <= 2`, shown, element, top))
}

func TestLongListsOfChecksAndRunsComeInPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	for i := range 130 {
		c.Bash(fmt.Sprint("pytest t", i, ".py"), "").Bash("go vet", "").Bash("go vet", "")
	}
	w.write(c.Answer("Done."))
	s := w.serve()
	page := s.page("/sessions/s/summary")
	equal(t, "the checks that are drawn", page.Find(".check").Length(), 56)
	runs := s.follow(page.Find(".check").First())
	equal(t, "the runs", []int{runs.Find(".item").Length(), s.follow(runs.Find("[data-lazy]")).Find(".item").Length()}, []int{200, 60})

	b := s.browse("/sessions/s/summary", desktop)
	b.click(".rest > summary")
	const check = `$('.check:has([title="pytest t12.py"])')`
	b.await(`($$(".check").at(-1).scrollIntoView(), $$(".check").length == 131)`)
	b.eval(`(` + check + `.scrollIntoView({block: "center"}), ` + check + `.open = true)`)
	keepsItsPlace(b, check)
}

func TestACommitOnALaterPageKeepsItsPlace(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", longAgo).User("Go.")
	for i := range 300 {
		c.Bash(fmt.Sprint("git commit -m step", i), fmt.Sprintf("[main %x] step%d\n 1 file changed", 0xabc0000+i, i))
	}
	w.write(c.Answer("Done."))
	b := w.serve().browse("/sessions/s/summary", desktop)
	b.click(".rest > summary")
	const commit = `$('.item:has([title="step250"])')`
	b.await(`($$(".rest .item").at(-1).scrollIntoView(), $$(".rest .name").length == 294)`)
	b.eval(commit + `.scrollIntoView({block: "center"})`)
	keepsItsPlace(b, commit)
}

func TestManyChangedFilesComeInPages(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := sample.NewChat("s", w.now()).User("Go.")
	for i := range 1000 {
		c.Edit(fmt.Sprintf("d%d/f%03d", i/100, i), 5, "-old", "+new")
	}
	w.write(c)
	s := w.serve()
	page := s.page("/sessions/s/files")
	holds(t, text(page.Find(".overview")), "1,000 files +1,000 −1,000")
	equal(t, "the files that are drawn", page.Find(".file").Length(), 300)

	b := s.browse("/sessions/s/files", desktop)
	const file = `$$(".file").find((file) => file.querySelector("strong").textContent == "f750")`
	b.await(`$$("#file-tree li > a").length == 1000 && $$(".file").length == 300`)
	b.eval(`$$("#file-tree li > a")[750].click()`)
	b.await(file + `?.querySelector(".net") && Math.abs(` + file + `.getBoundingClientRect().top - ` + headerBottom + `) <= 2`)
	keepsItsPlace(b, file)

	w.write(c.Edit("d7/f750", 5, "-new", "+newer"))
	b.await(file + `.innerText.includes("2 edits") && ` + file + `.querySelector(".net").innerText.includes("newer")`)
}
