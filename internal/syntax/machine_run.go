package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// MachineRun is one way to run machine passes on a file of MIR. Its Build has no pipeline, and a level only if that is asked for.
type MachineRun struct {
	Build
	// Pass names the passes, joined by commas, or the part of llc's pipeline that Stages ask for.
	Pass string
	// Stages are flags such as -start-before=greedy. Without them, the passes go to -run-pass.
	Stages []string
}

var (
	stageFlag = regexp.MustCompile(`^(start|stop)-(before|after)$|^passes$`)
	passList  = regexp.MustCompile(`^\w[\w,<>=;()-]*$`)
)

// lastMachinePass is where a pipeline is stopped that would go on to print assembly.
const lastMachinePass = "branch-relaxation"

// MachineRuns returns the runs of llc in the RUN lines of decoded MIR that name passes.
func MachineRuns(text []byte) (runs []MachineRun) {
	for line, command := range commands(text) {
		for s := range stages(command) {
			if s.tool == "llc" {
				if r := s.machineRun(line); r.Pass != "" && !s.mustFail {
					runs = append(runs, r)
				}
				break // Any later one reads this one's output.
			}
		}
	}
	return runs
}

func (s stage) machineRun(line int) MachineRun {
	r := MachineRun{Build: Build{Line: line}}
	r.add(s)
	r.Codegen, r.Pass = "", s.run().Pass
	var limits []string
	for name, value := range s.options() {
		if CheckCodegen(name+value) == nil {
			r.Codegen = name + value
		}
		if stageFlag.MatchString(name) && passList.MatchString(value) {
			if r.Stages = append(r.Stages, "-"+name+"="+value); name != "passes" {
				limits = append(limits, name+"="+value)
			}
		}
	}
	if r.Pass == "" && len(limits) > 0 {
		if r.Pass = strings.Join(limits, " "); !strings.Contains(r.Pass, "stop-") {
			r.Stages = append(r.Stages, "-stop-after="+lastMachinePass)
		}
	}
	r.Ignored = slices.DeleteFunc(r.Ignored, func(flag string) bool {
		name, _, _ := strings.Cut(flag[1:], "=")
		return name == "run-pass" || name == "x" || stageFlag.MatchString(name)
	})
	r.Flags = slices.DeleteFunc(r.Flags, func(flag string) bool { return strings.HasPrefix(flag, "-verify-machineinstrs") })
	return r
}

// Args returns the arguments with which llc runs the passes, verifies, and prints MIR. They do not name the input.
func (r MachineRun) Args() []string {
	r.Triple = cmp.Or(r.Triple, "amdgcn--")
	args := r.targetArgs()
	if r.Codegen != "" {
		args = append(args, "-"+r.Codegen)
	}
	if len(r.Stages) == 0 {
		args = append(args, "-run-pass="+r.Pass)
	}
	return slices.Concat(args, r.Flags, r.Stages, []string{"-verify-machineinstrs", "-o", "-"})
}

// Command returns the run as a shell command, in which %s is the file.
func (r MachineRun) Command(llc string) string {
	return shellescape.QuoteCommand(append([]string{llc}, r.Args()...)) + " %s"
}

// WithRunLine returns MIR under the run's RUN line.
func (r MachineRun) WithRunLine(text []byte) string {
	return "# RUN: " + r.Command("llc") + "\n" + string(text)
}
