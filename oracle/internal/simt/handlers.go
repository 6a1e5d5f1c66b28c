package simt

import "github.com/difftest/difftest/internal/prog"

// handlerOf returns what runs an instruction that is more than a semantic function on each element, or nil.
func handlerOf(m prog.Meaning) func(*wave, *step) {
	switch m {
	case prog.MeansNothing, prog.MeansPhi:
		return (*wave).nothing
	case "br":
		return (*wave).branch
	case "switch":
		return (*wave).multiwayBranch
	case prog.MeansObserve:
		return (*wave).ret
	case prog.MeansCall:
		return (*wave).call
	case prog.MeansUnreachable, "trap", "endpgm":
		return (*wave).halt
	case prog.MeansAssume:
		return (*wave).assume

	case "identity", prog.MeansWholeWave:
		return (*wave).identity
	case prog.MeansSelect:
		return (*wave).choose
	case prog.MeansFreeze:
		return (*wave).freeze
	case prog.MeansBitcast:
		return (*wave).bitcast
	case prog.MeansExtractValue, prog.MeansInsertValue:
		return (*wave).member
	case prog.MeansExtractElement:
		return (*wave).extractElement
	case prog.MeansInsertElement:
		return (*wave).insertElement
	case prog.MeansShuffle:
		return (*wave).shuffle
	case prog.MeansSubvectorIn, prog.MeansSubvectorOut:
		return (*wave).subvector
	case "vector.reduce":
		return (*wave).reduceVector

	case prog.MeansElementPointer:
		return (*wave).elementPointer
	case "ptrtoint", "inttoptr", "ptrmask":
		return (*wave).pointerAsNumber
	case "addrspacecast":
		return (*wave).changeSpace
	case "is.shared", "is.private":
		return (*wave).isInAperture

	case prog.MeansAlloca:
		return (*wave).alloca
	case "stacksave", "stackrestore":
		return (*wave).stackPointer
	case "lifetime.start", "lifetime.end":
		return (*wave).lifetime
	case prog.MeansLoad:
		return (*wave).load
	case prog.MeansStore:
		return (*wave).store
	case "memmove", "memset":
		return (*wave).copyBytes
	case "atomicrmw", "cmpxchg":
		return (*wave).atomic
	case "make.buffer.rsrc":
		return (*wave).makeResource
	case "buffer.load", "buffer.store", "buffer.atomic":
		return (*wave).throughResource

	case "fence":
		return (*wave).fence
	case "wave.barrier", "s.barrier.signal":
		return (*wave).syncLanes
	case "s.barrier", "s.barrier.wait":
		return (*wave).barrier
	case prog.MeansWorkItemID, prog.MeansGroupID, "wave.id", "dispatch.ptr", "implicitarg.ptr", "kernarg.segment.ptr":
		return (*wave).whereAmI

	case "update.dpp", "mov.dpp", "mov.dpp8", "ds.swizzle", "ds.permute", "permlane16", "permlanex16":
		return (*wave).route
	case prog.MeansSetInactive:
		return (*wave).setInactive
	case "matrix":
		return (*wave).matrix
	default:
		return nil
	}
}
