target triple = "spir-unknown-unknown"

%struct.node = type { %struct.node addrspace(1)*, i32 (i32)* }
%opencl.image2d_ro_t = type opaque

@head = addrspace(1) global %struct.node { %struct.node addrspace(1)* @head, i32 (i32)* @twice }
@bytes = addrspace(1) global i8 addrspace(1)* bitcast (%struct.node addrspace(1)* @head to i8 addrspace(1)*)

define spir_func i32 @twice(i32 %x) {
  %1 = shl i32 %x, 1
  ret i32 %1
}

define spir_kernel void @walk(%opencl.image2d_ro_t addrspace(1)* nocapture %image, %struct.node* byval(%struct.node) %start) #0 {
entry:
  %slot = alloca i32, align 4
  %raw = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %raw)
  %field = getelementptr inbounds %struct.node, %struct.node* %start, i32 0, i32 1
  %function = load i32 (i32)*, i32 (i32)** %field, align 4
  %result = call spir_func i32 %function(i32 3)
  store i32 %result, i32* %slot, align 4
  ret void
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)

attributes #0 = { nounwind readnone }
