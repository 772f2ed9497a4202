import Tiny
import Tools.Export

#reals Rat

attribute [certificate tiny] Tiny.midpoint_ge Tiny.midpoint_zero

#export_certificates Tiny
