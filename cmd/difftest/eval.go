package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/difftest/difftest/internal/prog"
	"github.com/difftest/difftest/internal/prog/verify"
	"github.com/difftest/difftest/internal/result"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/internal/term"
	"github.com/difftest/difftest/oracle"
	"github.com/difftest/difftest/reports"
)

func (a *app) evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "run one function on the oracle and show every value",
		UsageText: "difftest eval [flags] FILE [NAME=VALUE]...\ndifftest eval -vectors FILE",
		Description: `NAME is a parameter or a live-in register, with or without its % or $. A VALUE such as 12, -1 or 0x3f800000
is bits; one such as 1.0, -0.0, 1e-40, inf or nan is a float of the input's width. Other inputs are 0, and EXEC is all ones.
With -codegen and an LLVM, the function is compiled, and both its IR and its final code are run.

Examples:
  difftest eval case.ll x=1.5 -llvm 22 -codegen O2
  difftest eval case.mir sgpr0=0x12345678`,
		Flags: slices.Concat([]cli.Flag{
			stringFlag("function", "run the function `NAME`, where the file has several"),
			stringFlag("vectors", "replay the table of measured results in `FILE`"),
			stringFlag("format", "with -codegen, print a table (default) or json, as `F` says"),
			cpuFlag(), dialectFlag(),
		}, toolFlags(), programFlags()),
		Action: a.eval,
	}
}

func (a *app) eval(ctx context.Context, cmd *cli.Command) error {
	if cmd.IsSet("vectors") == cmd.Args().Present() {
		return errors.New("eval takes either a file or -vectors (see difftest eval -h)")
	}
	if cmd.IsSet("vectors") {
		return a.replayVectors(cmd.String("vectors"))
	}
	config, err := a.config(ctx, cmd)
	if err != nil {
		return err
	}
	if cmd.IsSet("codegen") || cmd.IsSet("passes") {
		return a.evalProgram(ctx, cmd, config)
	}
	for _, flag := range slices.Concat(toolFlags(), programFlags(), []cli.Flag{stringFlag("format", "")}) {
		if name := flag.Names()[0]; cmd.IsSet(name) {
			return fmt.Errorf("-%s goes with -codegen", name)
		}
	}
	file, err := a.parseFile(cmd.Args().First(), config)
	if err != nil {
		return err
	}
	entry, err := chooseFunction(file, cmd.String("function"))
	if err != nil {
		return err
	}
	judge := oracle.NewJudge()
	defaults, err := evalWithZeros(judge, entry)
	if err != nil {
		a.warn("%s: %s cannot be run: %v", file.Name, entry.Name, err)
		return nothingJudged
	}
	inputs, err := parseInputs(cmd.Args().Tail(), defaults)
	if err != nil {
		return err
	}
	values, err := judge.Eval(entry.Func, inputs)
	if err != nil {
		return err
	}
	return a.buffered(func(w io.Writer) error {
		return reports.WriteTable(w, []string{"name", "type", "bits", "float", "instruction"}, valueRows(entry.Func, values))
	})
}

func chooseFunction(file *syntax.File, name string) (syntax.Entry, error) {
	var names []string
	for _, e := range file.Entries {
		if e.Name == strings.TrimPrefix(name, "@") || name == "" && len(file.Entries) == 1 {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return syntax.Entry{}, syntax.ChooseFunction(file.Name, names)
}

func evalWithZeros(judge *oracle.Judge, e syntax.Entry) ([]result.Value, error) {
	if e.Func == nil {
		return nil, e.Unsupported
	}
	if err := verify.Func(e.Func); err != nil {
		return nil, err
	}
	return judge.Eval(e.Func, nil)
}

// parseInputs reads NAME=VALUE arguments. The values of another run of the function give the inputs' widths.
func parseInputs(args []string, values []result.Value) (map[string]uint64, error) {
	inputs := map[string]uint64{}
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		name = strings.TrimLeft(name, "%$")
		width := 32
		if i := slices.IndexFunc(values, func(v result.Value) bool { return v.Index < 0 && strings.TrimLeft(v.Name, "%$") == name }); i >= 0 {
			width, _ = strconv.Atoi(values[i].Type[1:]) // a width of 0 takes no float
		} else if reg, ok := prog.ParseReg(name); ok {
			width *= int(reg.Count)
		}
		bits, ok := parseBits(text, width)
		if !ok || name == "" {
			return nil, fmt.Errorf("%s: an input is NAME=VALUE, with an integer of up to 64 bits or a float as its value", arg)
		}
		inputs[name] = bits
	}
	return inputs, nil
}

func parseBits(text string, width int) (uint64, bool) {
	if bits, err := strconv.ParseUint(text, 0, 64); err == nil {
		return bits, true
	}
	if n, err := strconv.ParseInt(text, 0, 64); !errors.Is(err, strconv.ErrSyntax) {
		return uint64(n), err == nil
	}
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return 0, false
	case width == 64:
		return math.Float64bits(number), true
	case width == 16 || width == 32:
		return term.NewGraph().Const(64, math.Float64bits(number)).FConvert(width, term.Round{}).Const()
	}
	return 0, false
}

func valueRows(f *prog.Func, values []result.Value) [][]string {
	rows := make([][]string, len(values))
	for i, v := range values {
		bits, float, instruction := v.Hex, v.Float, "(input)"
		if v.Poison {
			bits, float = "poison", ""
		} else if v.Undefined {
			bits += " (undefined bits)"
		}
		if v.Index >= 0 {
			instruction = cmp.Or(v.Instruction, syntax.Inst(f, v.Index))
		}
		rows[i] = []string{v.Name, v.Type, bits, float, instruction}
	}
	return rows
}

func (a *app) replayVectors(name string) error {
	file, err := a.readFile(name)
	if err != nil {
		return err
	}
	replay, err := oracle.ReplayVectors(transform.NewReader(bytes.NewReader(file.Data), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	err = a.buffered(func(w io.Writer) error {
		for _, line := range replay.Skipped {
			fmt.Fprintln(w, "skipped", result.Printable(line))
		}
		for _, line := range replay.Failed {
			fmt.Fprintln(w, "FAILED", result.Printable(line))
		}
		fmt.Fprintf(w, "%d passed, %d failed, %d skipped\n", replay.Passed, len(replay.Failed), len(replay.Skipped))
		return nil
	})
	switch {
	case err != nil:
		return err
	case len(replay.Failed) > 0:
		return failed
	case replay.Passed == 0:
		return nothingJudged
	}
	return nil
}
