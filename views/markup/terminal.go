package markup

import (
	"html"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// pen is the part of a terminal's style that stays readable in both themes.
type pen struct {
	// colour is 1 to 6 (red to cyan), 8 for grey, or 0.
	colour                       int
	bold, dim, italic, underline bool
}

// Terminal draws a command's output in its colours, and drops every other escape sequence.
func Terminal(text string) string {
	text = lastOverwrites(strings.TrimRight(text, "\r\n"))
	if !strings.Contains(text, "\x1b") {
		return html.EscapeString(text)
	}
	var out strings.Builder
	var p pen
	for text != "" {
		plain, _, _ := strings.Cut(text, "\x1b")
		writeToken(&out, token{p.classes(), plain})
		if text = text[len(plain):]; text == "" {
			break
		}
		// An unfinished sequence must not swallow the lines after it.
		line, _, _ := strings.Cut(text, "\n")
		sequence, _, size, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
		if codes, isStyle := strings.CutSuffix(sequence, "m"); isStyle && strings.HasPrefix(codes, "\x1b[") {
			p.apply(codes[2:])
		}
		text = text[max(size, 1):]
	}
	return out.String()
}

// lastOverwrites keeps what a progress bar drew last on each line.
func lastOverwrites(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndex(line, "\r")+1:]
	}
	return strings.Join(lines, "\n")
}

func (p *pen) apply(sequence string) {
	var codes []int
	for field := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(sequence, "::", ":"), ":", ";"), ";") {
		code, _ := strconv.Atoi(field)
		codes = append(codes, code)
	}
	for ; len(codes) > 0; codes = codes[1:] {
		switch code := codes[0]; {
		case code == 0:
			*p = pen{}
		case code == 1, code == 2, code == 22:
			p.bold, p.dim = code == 1, code == 2
		case code == 3, code == 23:
			p.italic = code == 3
		case code == 4, code == 24:
			p.underline = code == 4
		case code >= 30 && code <= 37:
			p.colour = (code - 30) % 7
		case code == 90:
			p.colour = 8
		case code > 90 && code <= 97:
			p.colour = (code - 90) % 7
		case code == 39:
			p.colour = 0
		case code == 38, code == 48:
			colour, used := extendedColour(codes[1:])
			if codes = codes[used:]; code == 38 {
				p.colour = colour
			}
		}
	}
}

// extendedColour maps a 256-colour or RGB code to the nearest of ours, and says how many codes it took.
func extendedColour(codes []int) (colour, used int) {
	var red, green, blue int
	switch {
	case len(codes) >= 4 && codes[0] == 2:
		red, green, blue, used = codes[1], codes[2], codes[3], 4
	case len(codes) >= 2 && codes[0] == 5 && codes[1] >= 0 && codes[1] < 256:
		r, g, b, _ := ansi.IndexedColor(codes[1]).RGBA()
		red, green, blue, used = int(r>>8), int(g>>8), int(b>>8), 2
	default:
		return 0, len(codes)
	}
	brightest, darkest := max(red, green, blue), min(red, green, blue)
	if brightest-darkest < 32 {
		if brightest > 60 && brightest < 190 {
			return 8, used
		}
		return 0, used
	}
	for bit, channel := range []int{red, green, blue} {
		if 2*channel > brightest+darkest {
			colour |= 1 << bit
		}
	}
	return colour, used
}

func (p pen) classes() string {
	var classes []string
	if p.colour != 0 {
		classes = append(classes, "a"+strconv.Itoa(p.colour))
	} else if p.dim {
		classes = append(classes, "a8")
	}
	for i, on := range []bool{p.bold, p.italic, p.underline} {
		if on {
			classes = append(classes, []string{"ab", "ai", "au"}[i])
		}
	}
	return strings.Join(classes, " ")
}
