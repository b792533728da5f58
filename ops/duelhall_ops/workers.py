# ruff: noqa
from duelhall_ops.serve.workers import *
import duelhall_ops.serve as package
package.serve = serve
