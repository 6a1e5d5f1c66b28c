package llvm

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/difftest/difftest/internal/proc"
)

// llvm-objdump takes some seventy times as long to start as to list a small object, and a reduction lists dozens. So one
// process is kept for many. Each waiting object costs open files, which bounds these numbers.
const (
	objectsPerLister = 16
	mostIdleListers  = 12
	listerLinger     = 5 * time.Second
)

// A lister is a disassembler that waits for further objects.
type lister struct {
	*proc.Series
	args      []string
	hasListed bool
	timer     *time.Timer // ends it while it is idle
}

// listers are the idle ones, the oldest first.
type listers struct {
	mu   sync.Mutex
	idle []*lister
	// unfit is set once the program has read an object from its standard input that it could not read as the first of a series. A script
	// that runs it elsewhere does not pass on our pipes.
	unfit atomic.Bool
}

// take returns the first idle lister that fits, which is then no longer idle, or nil.
func (ls *listers) take(fits func(*lister) bool) *lister {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	at := slices.IndexFunc(ls.idle, fits)
	if at < 0 {
		return nil
	}
	l := ls.idle[at]
	ls.idle = slices.Delete(ls.idle, at, at+1)
	l.timer.Stop()
	return l
}

// list returns the disassembly of an object.
func (t *Toolchain) list(ctx context.Context, path string, args []string, object []byte) ([]byte, error) {
	var failed *lister
	if !t.listers.unfit.Load() && !bytes.Contains(object, []byte(endSection)) {
		l, err := t.lister(path, args)
		if err == nil {
			if listing, err := t.listWith(ctx, l, object); err == nil {
				return listing, nil
			}
		}
		failed = l
	}
	// A process of its own says what is wrong.
	out, err := t.start(ctx, path, append(slices.Clip(args), "-"), object, t.buildLimits(object), maxBuildOutput)
	if err != nil {
		return nil, err
	}
	if !out.OK() {
		return nil, fmt.Errorf("%s cannot read the object (%s): %s", path, ending(out), firstLine(string(out.Stderr)))
	}
	if failed != nil && !failed.hasListed {
		t.listers.unfit.Store(true)
	}
	return out.Stdout, nil
}

// lister returns an idle one with these arguments, or starts one.
func (t *Toolchain) lister(path string, args []string) (*lister, error) {
	if l := t.listers.take(func(l *lister) bool { return slices.Equal(l.args, args) }); l != nil {
		return l, nil
	}
	series, err := proc.StartSeries(proc.Command{Path: path, Args: args, Env: environment(), MaxOutput: maxBuildOutput}, 2*objectsPerLister)
	if err != nil {
		return nil, err
	}
	t.runs.Add(1)
	return &lister{Series: series, args: args}, nil
}

func (t *Toolchain) listWith(ctx context.Context, l *lister, object []byte) ([]byte, error) {
	listing, err := l.Feed(ctx, t.buildLimits(object).wall, []byte("Disassembly of section "+endSection+":"), object, endObject(object))
	if err != nil || l.Left() == 0 {
		t.retire(l)
		return listing, err
	}
	listing, l.hasListed = bytes.Clone(listing), true
	t.keep(l)
	return listing, nil
}

// keep has a lister wait for a while.
func (t *Toolchain) keep(l *lister) {
	ls := &t.listers
	ls.mu.Lock()
	ls.idle = append(ls.idle, l)
	l.timer = time.AfterFunc(listerLinger, func() { t.retire(ls.take(func(other *lister) bool { return other == l })) })
	ls.mu.Unlock()
	t.retire(ls.take(func(*lister) bool { return len(ls.idle) > mostIdleListers }))
}

func (t *Toolchain) retire(l *lister) {
	if l != nil {
		t.cpu.Add(int64(l.Close().CPU))
	}
}

const endSection = ".difftest.end"

// endObject returns an object of the same kind as another, with one instruction in endSection. Nothing else tells
// where a listing ends.
func endObject(like []byte) []byte {
	var file struct {
		Header   elf.Header64
		Sections [3]elf.Section64
		Code     uint32
		Names    [len(endSection) + 2]byte
	}
	h := &file.Header
	_, _ = binary.Decode(like, binary.LittleEndian, h) // It has been loaded.
	h.Type, h.Entry, h.Phoff, h.Phnum = uint16(elf.ET_REL), 0, 0, 0
	h.Shoff, h.Shnum, h.Shstrndx = uint64(binary.Size(h)), uint16(len(file.Sections)), 2
	code := h.Shoff + uint64(binary.Size(file.Sections))
	const nop = 0xbf800000
	file.Code = nop
	copy(file.Names[1:], endSection)
	file.Sections[1] = elf.Section64{Name: 1, Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Off: code, Size: 4}
	file.Sections[2] = elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: code + 4, Size: uint64(len(file.Names))}
	data, _ := binary.Append(nil, binary.LittleEndian, &file) // Its size is fixed.
	return data
}
