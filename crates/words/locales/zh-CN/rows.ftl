## A table for whose rows a workflow is run

rows-outcome = 结果
rows-problem = 问题
rows-unread = 无法读取“{ $name }”中的行。{ $reason }
rows-column-twice = 有多列都可能是 { $name }。请只保留一列使用该名称。
rows-no-columns = 没有与参数同名的列。现有的列：{ $columns }；参数：{ $parameters }。
rows-count = 文件必须包含 1 到 { $most } 行数据。
rows-fixed = 以下参数没有对应的列，每行取值相同：{ $parameters }。
rows-resumed = 这些行之前已开始处理，将从尚未处理的行继续。在新对话中则会从第一行开始。
rows-no-table = 文档读取器没有给出表格。
