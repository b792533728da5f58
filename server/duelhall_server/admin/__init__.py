"""What operators do, and a person's export and deletion of their own data.

These use cases span several features. Each change by an operator is committed together with its
entry in the operators' log. It may import every layer but `api`, `cluster` and `app`.
"""
