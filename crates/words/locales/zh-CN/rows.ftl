## A table for whose rows a workflow is run

rows-outcome = 结果
rows-problem = 问题
rows-unread = 无法读取“{ $name }”中的行。{ $reason }
rows-count = 文件必须包含 1 到 { $most } 行数据。
rows-fixed = 以下参数没有对应的列，每行取值相同：{ $parameters }。
rows-no-table = 文档读取器没有给出表格。

## Choices that cannot be meant

rows-unknown-column = 没有“{ $column }”列。现有的列：{ $columns }。
rows-unknown-parameter = 没有“{ $name }”参数。现有的参数：{ $parameters }。
rows-unknown-row = 没有第 { $number } 行。表头以下的行编号为 1 到 { $count }。
rows-unknown-mark = 小数点只能是句点或逗号，不能是“{ $mark }”。
rows-included-and-skipped = 第 { $number } 行不能既发送又跳过。

## Doubts

rows-sheets = 工作簿中有多个含数据的工作表：{ $sheets }。
rows-column-twice = 有多列都可能是 { $name }：{ $columns }。
rows-column-shared = 无法确定“{ $column }”列是否为 { $name }，因为它与这些参数都相符：{ $parameters }。
rows-no-column = 没有与 { $name } 同名的列，每行都会使用“{ $value }”。现有的列：{ $columns }。
rows-no-value = 没有与 { $name } 同名的列，该参数也没有值。现有的列：{ $columns }。
rows-column-clicked = “{ $column }”列不会被使用：工作流对每一行都点击“{ $control }”。
rows-maybe-total = 第 { $number } 行名为“{ $label }”，但从数字看不出它是合计还是数据。
rows-maybe-sums = 第 { $number } 行是上方各行之和，可能是合计行。
rows-maybe-units = 第 { $number } 行在数字列上方写有“{ $value }”，可能是单位或名称。
rows-maybe-remark = 第 { $number } 行与其他行分开，且只有“{ $value }”，可能是备注。
rows-outcome-unclear = 第 { $number } 行的结果是“{ $value }”，无法判断是否已发送。
rows-sent-before = 此工作流之前已发送过其中 { $count } 行：{ $rows }。
rows-decimal-mark = “{ $column }”列中，{ $value } 的分隔符可能是小数点，也可能是千位分隔符。
rows-date-order = “{ $column }”列中，{ $value } 可能是日在前，也可能是月在前。

## Notes

rows-header-row = 文件的第 { $line } 行被视为表头，其上方的内容不予使用。
rows-from-results = 这是一个结果文件，将根据其中的结果确定还需发送哪些行。
rows-column-taken = “{ $column }”列被用作 { $name }。
rows-column-over-value = { $name } 将使用“{ $column }”列，而不是给定的值。
rows-unused = 以下列不会被发送：{ $columns }。
rows-short-year = “{ $column }”列中的两位数年份按 1950 至 2049 年处理：{ $value } 即 { $date }。
rows-left-out = 有 { $count } 行不会发送（{ $rows }）。{ $reason }
rows-left-out-more = 另有 { $count } 行因其他原因不会发送（{ $rows }）。

## Why a row is left out

rows-reason-hidden = 在工作表中被隐藏。
rows-reason-total = 是其他行的合计。
rows-reason-units = 是单位行。
rows-reason-header = 是重复的表头。
rows-reason-empty = 要发送的列均为空。
rows-reason-skipped = 已按要求跳过。
rows-reason-done = 已在之前的运行中完成。
rows-reason-begun = 已在之前的运行中发送，但可能未完整保存。请到网站上确认。
rows-no-file = 未提供文件“{ $value }”。
rows-not-number = “{ $column }”列中的“{ $value }”无法识别为数字。
rows-not-date = “{ $column }”列中的“{ $value }”无法识别为日期。请写成 2030-12-31 的形式。
rows-not-time = “{ $column }”列中的“{ $value }”无法识别为时间。请写成 18:30 的形式。
rows-not-toggle = “{ $column }”列中的“{ $value }”既不是“是”也不是“否”。
rows-mixed-units = “{ $column }”列含有多种单位，而对应字段只接受数字，因此无法发送“{ $value }”。
