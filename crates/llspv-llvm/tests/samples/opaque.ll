source_filename = "a \22quoted\22 name.cl"
target datalayout = "e-i64:64"
target triple = "spir64-unknown-unknown"

%struct.pair = type { i32, <2 x float> }
%0 = type <{ i8, i64 }>
%"has space" = type opaque

@table = internal addrspace(2) constant [2 x %struct.pair] [%struct.pair { i32 -1, <2 x float> <float 1.500000e+00, float 0x7FF4000000000000> }, %struct.pair zeroinitializer], align 8
@0 = private unnamed_addr addrspace(2) constant [4 x i8] c"a\0A\5C\00", section "text"
@self = addrspace(1) global ptr addrspace(1) @self, !note !0
@packed = linkonce_odr addrspace(1) global %0 <{ i8 1, i64 -9223372036854775808 }>
@wide = global { i128, half, bfloat, double, fp128, x86_fp80 } { i128 u0xFFFFFFFFFFFFFFFE0000000000000001, half 0xH3C01, bfloat 0xR3F81, double 0x3FB999999999999B, fp128 0xL00000000000000014000000000000000, x86_fp80 0xK4000C90FDAA22168C235 }
@offset = global i32 trunc (i64 add nsw (i64 ptrtoint (ptr addrspace(2) getelementptr inbounds (%struct.pair, ptr addrspace(2) @table, i64 1, i32 1) to i64), i64 4) to i32)
@outside = external addrspace(1) global %"has space" #0
@other = alias i32, ptr @offset

define spir_kernel void @memory(ptr addrspace(1) noalias readonly align 16 dereferenceable(64) %in, ptr byval(%struct.pair) %pair, i32 signext %n) #1 !note !0 {
entry:
  %slot = alloca i32, align 4
  %many = alloca float, i32 %n, align 16
  %field = getelementptr inbounds %struct.pair, ptr %pair, i64 0, i32 1
  %lanes = getelementptr i8, ptr addrspace(1) %in, <2 x i64> <i64 0, i64 4>
  %0 = load volatile i32, ptr addrspace(1) %in, align 4, !nontemporal !0
  %1 = load atomic i32, ptr addrspace(1) %in syncscope("workgroup") acquire, align 4
  store i32 %0, ptr %slot, align 4
  store atomic volatile i32 %1, ptr %slot seq_cst, align 4
  %2 = atomicrmw volatile umax ptr %slot, i32 3 syncscope("device") acq_rel, align 4
  %3 = cmpxchg weak ptr %slot, i32 %2, i32 7 syncscope("singlethread") release monotonic, align 4
  fence syncscope("subgroup") release
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %slot, ptr addrspace(1) align 2 %in, i64 4, i1 true)
  call void @llvm.memset.p0.i32(ptr align 16 %many, i8 0, i32 %n, i1 false)
  %4 = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @0, i32 %n, double 2.000000e+00) #2
  %callee = load ptr, ptr %field, align 8
  call spir_func void %callee(i8 zeroext 1)
  call void asm sideeffect "nop", ""()
  ret void
}

define internal spir_func zeroext i1 @arithmetic(i32 %0, <4 x float> %"1st") {
  %2 = add nuw nsw i32 %0, 1
  %3 = lshr exact i32 %2, 2
  %4 = srem i32 %3, -3
  %5 = fmul fast <4 x float> %"1st", %"1st"
  %6 = fneg nnan arcp <4 x float> %5
  %7 = fcmp ninf ult <4 x float> %6, zeroinitializer
  %8 = select reassoc nsz contract afn <4 x i1> %7, <4 x float> %5, <4 x float> poison
  %9 = shufflevector <4 x float> %8, <4 x float> undef, <2 x i32> <i32 3, i32 undef>
  %10 = extractelement <2 x float> %9, i64 1
  %11 = insertelement <2 x float> %9, float %10, i32 0
  %12 = insertvalue %struct.pair undef, <2 x float> %11, 1
  %13 = extractvalue %struct.pair %12, 0
  %14 = freeze i32 %13
  %15 = call i32 @llvm.fshl.i32(i32 %14, i32 %4, i32 5)
  %16 = call nnan float @llvm.fabs.f32(float %10)
  %17 = call float @llvm.experimental.constrained.fadd.f32(float %16, float %16, metadata !"round.upward", metadata !"fpexcept.strict")
  %18 = fptosi float %17 to i32
  %19 = icmp sle i32 %15, %18
  ret i1 %19
}

define spir_func i32 @flow(i32 %n) {
entry:
  br label %head

exit:
  ret i32 %next

head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ], [ %next, %head ]
  %next = add i32 %i, 1
  switch i32 %next, label %last [
    i32 1, label %head
    i32 -2, label %head
  ], !llvm.loop !2

last:
  br i1 true, label %exit, label %never

never:
  unreachable
}

declare spir_func i32 @printf(ptr addrspace(2), ...)

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

declare i32 @llvm.fshl.i32(i32, i32, i32)

declare float @llvm.fabs.f32(float)

attributes #0 = { "key" }
attributes #1 = { convergent norecurse nounwind "uniform"="true" }
attributes #2 = { memory(read) }

!names = !{!1}

!0 = !{i32 1}
!1 = !{!"a\00b", null, ptr @memory, !0}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
