package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/difftest/difftest/harness"
	"github.com/difftest/difftest/internal/prog/trial"
	"github.com/difftest/difftest/internal/syntax"
	"github.com/difftest/difftest/reports"
)

// programFlags say how whole programs are compiled and launched.
func programFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("codegen", "judge the whole back end at each level of `LIST`, such as O2,O0,O2-gisel"),
		stringFlag("passes", "judge one `PIPELINE` of opt, such as 'default<O2>', on whole programs"),
		listFlag("mattr", "the target features, a `LIST` as for llc"),
		stringFlag("group-size", "launch groups of `X[,Y,Z]` work-items"),
		stringFlag("groups", "launch `X[,Y,Z]` groups"),
		listFlag("arg", "fix an argument as `NAME=VALUE`, or a buffer's contents as NAME=@FILE"),
	}
}

// readProgramFlags fills in what programFlags say. assignments are further values for -arg.
func (a *app) readProgramFlags(cmd *cli.Command, c *harness.Check, assignments ...string) (err error) {
	c.Pipeline, c.Features = cmd.String("passes"), strings.Join(commaList(cmd, "mattr"), ",")
	if c.Codegen, err = codegenLevels(cmd); err != nil {
		return err
	}
	c.Launch = trial.Launch{Args: map[string]string{}, Buffers: map[string][]byte{}}
	for name, size := range map[string]*[3]int{"group-size": &c.Launch.GroupSize, "groups": &c.Launch.Groups} {
		if *size, err = parseSize(cmd.String(name)); err != nil {
			return fmt.Errorf("-%s %s: %w", name, cmd.String(name), err)
		}
	}
	for _, assignment := range append(cmd.StringSlice("arg"), assignments...) {
		name, value, _ := strings.Cut(strings.TrimPrefix(assignment, "%"), "=")
		path, isFile := strings.CutPrefix(value, "@")
		switch {
		case name == "" || path == "":
			return fmt.Errorf("%s: an argument is NAME=VALUE or NAME=@FILE", assignment)
		case !isFile:
			c.Launch.Args[name] = value
		default:
			file, err := a.readFile(path)
			if err != nil {
				return err
			}
			c.Launch.Buffers[name] = file.Data
		}
	}
	for _, name := range []string{"passes", "group-size", "groups"} {
		if cmd.IsSet(name) {
			c.Args = append(c.Args, "-"+name, cmd.String(name))
		}
	}
	for _, name := range []string{"codegen", "mattr", "arg"} {
		for _, value := range cmd.StringSlice(name) {
			c.Args = append(c.Args, "-"+name+"="+value)
		}
	}
	return c.Launch.Check()
}

func codegenLevels(cmd *cli.Command) ([]string, error) {
	levels := commaList(cmd, "codegen")
	for i, level := range levels {
		if levels[i] = strings.TrimPrefix(level, "-"); syntax.CheckCodegen(levels[i]) != nil {
			return nil, fmt.Errorf("-codegen: %w", syntax.CheckCodegen(level))
		}
	}
	return levels, nil
}

// parseSize reads X[,Y,Z]. The empty text is no size.
func parseSize(text string) (size [3]int, err error) {
	if text == "" {
		return size, nil
	}
	size = [3]int{1, 1, 1}
	for i, word := range strings.Split(text, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || n < 1 || i >= len(size) {
			return size, errors.New("it takes one to three numbers from 1 up, as in 16,4")
		}
		size[i] = n
	}
	return size, nil
}

// evalProgram runs the IR of a function and its final code.
func (a *app) evalProgram(ctx context.Context, cmd *cli.Command, config harness.Config) error {
	format := cmd.String("format")
	if format != "" && format != "table" && format != "json" {
		return fmt.Errorf("-format %s: eval prints a table or json", format)
	}
	file, err := a.readFile(cmd.Args().First())
	if err != nil {
		return err
	}
	c := harness.Check{Config: config, Files: []harness.File{file}}
	if err := a.readProgramFlags(cmd, &c, cmd.Args().Tail()...); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	sides, warnings, err := c.Eval(ctx, cmd.String("function"))
	for _, warning := range warnings {
		a.warn("warning: %s", warning)
	}
	if _, outside := errors.AsType[*trial.CannotRunError](err); outside {
		a.warn("%s: %v", file.Name, err)
		return nothingJudged
	} else if err != nil {
		return err
	}
	return a.buffered(func(w io.Writer) error {
		if format == "json" {
			return json.NewEncoder(w).Encode(sides)
		}
		rows := make([][]string, len(sides.IR))
		for i, ir := range sides.IR {
			rows[i] = []string{ir.Name, ir.Value, sides.Machine[i].Value}
		}
		return reports.WriteTable(w, []string{"result", "ir", "machine"}, rows)
	})
}
