package reports

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/testenv"
)

// inChromium returns the document that the browser builds from the report, after any script in it has run.
func inChromium(t *testing.T, r *result.Report) *html.Node {
	t.Helper()
	chromium, dir := testenv.Tool(t, "chromium"), t.TempDir()
	path := filepath.Join(dir, "report.html")
	if err := WriteFile(path, r); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, "file://"+path)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return parseHTML(t, string(dom))
}

func parseHTML(t *testing.T, text string) *html.Node {
	t.Helper()
	document, err := html.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// outline writes each element as <tag attribute=value>, and text as it is.
func outline(document *html.Node) string {
	var out strings.Builder
	for node := range document.Descendants() {
		switch node.Type {
		case html.TextNode:
			out.WriteString(node.Data)
		case html.ElementNode:
			out.WriteString("<" + node.Data)
			for _, attribute := range node.Attr {
				out.WriteString(" " + attribute.Key + "=" + attribute.Val)
			}
			out.WriteString(">")
		}
	}
	return out.String()
}

func TestPageInChromium(t *testing.T) {
	wantInOrder(t, outline(inChromium(t, sample())),
		"<h1>difftest: 2 new findings", "not run on a GPU",
		"<input type=radio name=standing id=standing0 checked=> new <small>2", "id=reach0> mir", "id=processor0> gfx900",
		"<h2>si-fold-operands", "<details class=finding standing0 reach0 processor0 id=new-7c1e94a2 open=>", "17 unchanged, 18/22 miscompile",
		"<td class=removed> %2:sreg_32 = S_OR_B32 %0, %1, implicit-def dead $scc<td class=inserted> %2:sreg_32 = COPY %0",
		"id=known-5ca1ab1e>", "<a href=https://example.org/1", "<h2>peephole-opt",
		"<svg", "<path d=M50 235H396V125H657V15H690 stroke=hsl(90 70% 48%)><title>llvm-22.1.0",
		"Known but gone", "deadbeef",
		"<th>S_OR_B32<td class=level0", "<td class=level4 title=llvm-22.1.0: 75 of 100 rewritten", "<b>9")
}

func TestHostileTextInChromium(t *testing.T) {
	wantOnlyText(t, inChromium(t, hostile(false)))
}

func TestHostileTextInHTML(t *testing.T) {
	for _, check := range []bool{false, true} {
		wantOnlyText(t, parseHTML(t, render(t, HTML, hostile(check))))
	}
}

// wantOnlyText checks that the page runs nothing, loads nothing, and shows hostileText to its reader.
func wantOnlyText(t *testing.T, document *html.Node) {
	t.Helper()
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img" || node.Data == "link") {
			t.Errorf("the page has a <%s>", node.Data)
		}
		for _, a := range node.Attr {
			if a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#") || a.Key == "id" && a.Val == "injected" {
				t.Errorf("the page has <%s %s=%q>", node.Data, a.Key, a.Val)
			}
		}
	}
	wantInOrder(t, outline(document), "<title>difftest: ", `<script>document.title='hit'</script><img src=x id=injected>]]>&amp;\x1b[2J`)
}
