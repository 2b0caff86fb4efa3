/* The handlers that only traps lead to (see traps.h), listed as in operations.h. */

ON(DO_TRAP, meet_trap(r))
ON(DO_TRAP_COUNT, count_at_trap(r))
ON(DO_TRAP_FUSED, pass_fused_trap(r))
