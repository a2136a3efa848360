{# One entry of the quiz: a category or a question. What is not marked `xml` is printed as HTML. #}
{% if question is not defined %}
<question type="category">
<category><text>{{ path | xml }}</text></category>
<info format="html"><text><![CDATA[<p>{{ catalogue.text("exam.moodle.category", count=points) }}</p>]]></text></info>
</question>
{% else %}
<question type="cloze">
<name><text>{{ question.name | xml }}</text></name>
<questiontext format="html"><text><![CDATA[
<p><small>{{ catalogue.text("exam.moodle.code", code=question.mark) }}</small></p>
{{ question.statement | markup }}
{% if question.instructions %}
<p>{{ question.instructions }}</p>
{% endif %}
{% for title, lines in question.sections %}
{% if title %}
<p><strong>{{ title }}</strong></p>
{% endif %}
{% for box, label, gap in lines %}
<p>{% if box %}({{ box }}) {% endif %}{{ label }}: {{ gap | markup }}</p>
{% endfor %}
{% endfor %}
]]></text></questiontext>
<generalfeedback format="html"><text><![CDATA[
{{ question.solution | markup }}
]]></text></generalfeedback>
<idnumber>{{ question.code | xml }}</idnumber>
</question>
{% endif %}
