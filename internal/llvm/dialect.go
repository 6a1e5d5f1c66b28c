package llvm

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/difftest/difftest/internal/proc"
	"github.com/difftest/difftest/internal/prog"
)

// A version says little about a build of LLVM's main branch, or of a fork. So cases are printed for the nearest release,
// and the tools say what they do not know of that: the probes ask about keys and options, and any later complaint about
// a word is remembered too.

// unknownWords are those that a build has refused: keys, flags, attributes, opcodes, classes, intrinsics and options.
// Such a set is never changed.
type unknownWords map[string]bool

// dialect is what a build has said about itself. Its methods may be called concurrently.
type dialect struct {
	mu      sync.Mutex
	unknown unknownWords

	hasFPEnv [2]found[bool] // by tool
}

func (d *dialect) unknownWords() unknownWords {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.unknown
}

// learn remembers the word that a failed run complains of, and reports whether that is news to one who knew only known.
func (d *dialect) learn(known unknownWords, out proc.Result, args []string, input []byte) bool {
	word := refusedWord(out, args, input)
	if word == "" || known[word] {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	more := unknownWords{word: true}
	maps.Copy(more, d.unknown)
	d.unknown = more
	return true
}

// permissions only allow a pass to do more. Without one, a tool's output must still be right for the case.
var permissions = strings.Fields(`noSignedZerosFPMath: nnan ninf nsz arcp contract afn reassoc fast nuw nsw exact nneg disjoint samesign
	nofpexcept noundef nofpclass range`)

// stackKeys matter only to a function that has a stack.
var stackKeys = []string{"scratchRSrcReg:", "stackPtrOffsetReg:"}

// dispensableOptions make no difference to what is judged.
var dispensableOptions = []string{"-simplify-mir", noFixpointCheck}

const noFixpointCheck = "<no-verify-fixpoint>"

var (
	wordPattern    = regexp.MustCompile(`[A-Za-z_][\w.-]*:?`) // a key has its colon
	quotedWord     = regexp.MustCompile(`^(?:unknown|use of (?:undefined|unknown) (?:register class|subregister))[^']*'@?([^']+)'`)
	errorColumn    = regexp.MustCompile(`<stdin>:\d+:(\d+): `)
	opcode         = regexp.MustCompile(`\b[A-Z][A-Z0-9]*_\w+`)
	intrinsic      = regexp.MustCompile(`@(llvm\.[\w.]+)`)
	wrongSignature = regexp.MustCompile(`(?i)intrinsic (has incorrect|\w+ (\d+ )?type|name not mangled)|invalid intrinsic signature`)
	wrongOperands  = regexp.MustCompile(`Bad machine code: (?:Too few operands|Explicit operand marked as implicit|Extra explicit operand)(?s:.*?)- instruction: (.*)`)
	unknownFeature = regexp.MustCompile(`'(-[\w-]+)' is not a recognized feature`)
)

// refusedWord returns the word of the arguments or the input that a tool does not know, or not in that form.
func refusedWord(out proc.Result, args []string, input []byte) string {
	text := string(out.Stderr)
	if out.TimedOut || strings.Contains(text, "# After ") || strings.Contains(text, "Running pass") && !strings.Contains(text, "Bad machine code") {
		return ""
	}
	// A feature that a build lacks is as good as switched off.
	if match := unknownFeature.FindStringSubmatch(text); match != nil && !strings.Contains(match[1], "wavefrontsize") {
		return match[1]
	}
	for _, option := range dispensableOptions {
		if out.ExitCode == 1 && strings.Contains(text, strings.Trim(option, "-<>")+"'") && strings.Contains(strings.Join(args, " "), option) {
			return option
		}
	}
	if match := wrongOperands.FindStringSubmatch(text); match != nil {
		return opcode.FindString(match[1])
	}
	if match := intrinsic.FindStringSubmatch(text); match != nil && wrongSignature.MatchString(text) {
		return match[1]
	}
	if match := syntaxError.FindStringSubmatch(text); match != nil && out.ExitCode == 1 {
		number, _ := strconv.Atoi(match[1])
		return refusedInLine(lineAt(input, number), match[2], text)
	}
	return ""
}

func refusedInLine(line, complaint, message string) string {
	if strings.HasPrefix(complaint, "missing implicit register operand") {
		return opcode.FindString(line)
	}
	if quoted := quotedWord.FindStringSubmatch(complaint); quoted != nil {
		var longest string // a wrapper around the tool may have added to the word
		for _, word := range wordPattern.FindAllString(line, -1) {
			if strings.Contains(quoted[1], strings.TrimSuffix(word, ":")) && len(word) > max(len(longest), len(quoted[1])/2) {
				longest = word
			}
		}
		return longest
	}
	// IR's parser names no word, and most of its complaints are about one use of a word and not about all.
	if match := errorColumn.FindStringSubmatch(message); match != nil && strings.HasPrefix(complaint, "expected") {
		column, _ := strconv.Atoi(match[1])
		if word := wordPattern.FindString(line[min(max(column-1, 0), len(line)):]); slices.Contains(permissions, word) {
			return word
		}
	}
	return ""
}

func lineAt(text []byte, number int) string {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// needed returns the first unknown word that a text cannot do without, or "".
func (u unknownWords) needed(text []byte) string {
	isNeeded := func(word string) bool {
		return u[word] && isEssential(word) && (!slices.Contains(stackKeys, word) || bytes.Contains(text, []byte("\nstack:")))
	}
	for word := range u {
		if bytes.Contains(text, []byte(word)) && isNeeded(word) {
			words := wordPattern.FindAllString(string(text), -1)
			if at := slices.IndexFunc(words, isNeeded); at >= 0 {
				return words[at]
			}
			break
		}
	}
	return ""
}

func isEssential(word string) bool {
	return word[0] != '-' && word[0] != '<' && !slices.Contains(permissions, word)
}

func (u unknownWords) anyEssential() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(u)), isEssential)
}

// leaveOut returns a text without the unknown words that it can do without.
func (u unknownWords) leaveOut(text []byte) []byte {
	for _, word := range slices.Concat(permissions, stackKeys) {
		if !u[word] {
			continue
		}
		var kept []byte
		for rest := text; len(rest) > 0; {
			before, after, has := bytes.Cut(rest, []byte(" "+word))
			switch kept, rest = append(kept, before...), after; {
			case !has:
			case strings.HasSuffix(word, ":"): // a key, which may have been the only one under its heading
				_, rest, _ = bytes.Cut(after, []byte("\n"))
				if kept = bytes.TrimRight(kept, " "); !bytes.HasPrefix(rest, []byte(" ")) {
					kept = bytes.TrimSuffix(kept, []byte("machineFunctionInfo:\n"))
				}
			case bytes.HasPrefix(after, []byte(" ")): // a flag
			case bytes.HasPrefix(after, []byte("(")): // an attribute
				_, rest, _ = bytes.Cut(after, []byte(")"))
			default:
				kept = append(append(kept, ' '), word...)
			}
		}
		text = kept
	}
	return text
}

// leaveOutOptions returns arguments without the unknown options and features.
func (u unknownWords) leaveOutOptions(args []string) (kept []string) {
	for _, arg := range args {
		if list, isFeatures := strings.CutPrefix(arg, "-mattr="); isFeatures {
			arg = "-mattr=" + strings.Join(slices.DeleteFunc(strings.Split(list, ","), func(feature string) bool { return u[feature] }), ",")
		} else if u[noFixpointCheck] {
			arg = strings.ReplaceAll(arg, noFixpointCheck, "")
		}
		if !u[arg] && arg != "-mattr=" {
			kept = append(kept, arg)
		}
	}
	return kept
}

// LLVM 23 has one attribute for denormals, and ignores the two earlier ones without a word. A pass would then be
// blamed for a mode that it was never told of.
const (
	oldDenormals = `"denormal-fp-math`
	probeFPEnv   = "define void @probe() denormal_fpenv(preservesign|preservesign, float: ieee|ieee) {\n  ret void\n}\n"
)

var oldDenormalAttribute = regexp.MustCompile(` ?"denormal-fp-math(-f32)?"="([a-z,-]*)"`)

// forTool returns IR with its denormal modes as the tool takes them.
func (t *Toolchain) forTool(ctx context.Context, path string, text []byte) ([]byte, error) {
	if !bytes.Contains(text, []byte(oldDenormals)) || path != t.Opt && path != t.LLC {
		return text, nil
	}
	lang, args := prog.IR, []string{"-S"}
	if path == t.LLC {
		lang, args = prog.MIR, []string{"-mtriple=amdgcn--", "-mcpu=gfx900", "-O0", "-o", "-"}
	}
	has, err := t.dialect.hasFPEnv[lang].get(func() (bool, error) {
		out, err := t.start(ctx, path, args, []byte(probeFPEnv), limits{wall: t.Timeout}, 1<<20)
		return out.OK() && bytes.Contains(out.Stdout, []byte("probe")), err
	})
	if has {
		text = withFPEnv(text)
	}
	return text, err
}

// withFPEnv puts denormal_fpenv in place of the earlier attributes.
func withFPEnv(text []byte) (respelled []byte) {
	for line := range bytes.Lines(text) {
		at := bytes.Index(line, []byte(oldDenormals))
		if at < 0 {
			respelled = append(respelled, line...)
			continue
		}
		var modes [2]string // for all types, and for float
		rest := oldDenormalAttribute.ReplaceAllFunc(line[at:], func(attribute []byte) []byte {
			match := oldDenormalAttribute.FindSubmatch(attribute)
			output, input, _ := strings.Cut(strings.ReplaceAll(string(match[2]), "-", ""), ",")
			modes[min(len(match[1]), 1)] = cmp.Or(output, "ieee") + "|" + cmp.Or(input, output, "ieee")
			return nil
		})
		all := cmp.Or(modes[0], "ieee|ieee")
		respelled = append(respelled, line[:at]...)
		if modes != [2]string{} {
			respelled = append(respelled, "denormal_fpenv("+all+", float: "+cmp.Or(modes[1], all)+")"...)
		}
		respelled = append(respelled, rest...)
	}
	return respelled
}

// Spell returns a file as these tools were given it, so that it shows the same to whoever runs them by hand.
func (t *Toolchain) Spell(text string) string {
	spelt := t.dialect.unknownWords().leaveOut([]byte(text))
	for i := range t.dialect.hasFPEnv {
		if t.dialect.hasFPEnv[i].known() {
			return string(withFPEnv(spelt))
		}
	}
	return string(spelt)
}

// LeftOut returns the keys, flags and options that the tools do not know, and so were not given.
func (t *Toolchain) LeftOut() (words []string) {
	for word := range t.dialect.unknownWords() {
		if !isEssential(word) || slices.Contains(stackKeys, word) {
			words = append(words, strings.Trim(word, "<>:"))
		}
	}
	slices.Sort(words)
	return words
}

// known returns what has been found so far.
func (f *found[T]) known() (value T) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.value != nil {
		value = *f.value
	}
	return value
}
