; A cast between two named address spaces goes by way of the generic one.
; RUN: --run-pass=address-spaces
; CHECK: addrspacecast ptr(4) %p
; CHECK: addrspacecast ptr(3) %
; CHECK-NOT: addrspacecast ptr(3) %p

target triple = "spir64"

define ptr addrspace(3) @f(ptr addrspace(1) %p) {
  %local = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)
  ret ptr addrspace(3) %local
}
