#include "textflag.h"

TEXT ·direct(SB), NOSPLIT, $0-0
	MOVB AL, BL
	JMP  done

done:
	RET

TEXT ·jumps(SB), NOSPLIT, $0-8
	MOVQ address+0(FP), AX
	JMP  AX
